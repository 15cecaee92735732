"""Places that a query pins down whatever the weights: by a URL, a message, a setting or a frame."""
