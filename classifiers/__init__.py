"""Text in, diagnosis out. Nothing here touches the network or a database."""
