"""The terms that users write. Each learns a basis from the training rows."""
