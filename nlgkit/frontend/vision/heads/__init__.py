"""What we learn on DINOv2 features and pixels: stuff, three more objects, attributes, the place."""

from nlgkit.frontend.vision.heads.heads import Heads

__all__ = ["Heads"]
