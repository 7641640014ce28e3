"""What is scored and what it is scored against, read and matched into items."""
