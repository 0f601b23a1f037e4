"""The text model: its lexicon, features, weights and training."""
