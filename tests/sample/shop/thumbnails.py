"""Product photographs."""


def thumbnail_size(width: int, height: int, longest_side: int = 256) -> tuple[int, int]:
    """Scale an image down to fit a square, keeping its aspect ratio."""
    scale = min(1, longest_side / max(width, height))
    return round(width * scale), round(height * scale)
