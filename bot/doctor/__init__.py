"""`ark doctor`. It contacts only GitHub's API, the database and the reviewer."""
