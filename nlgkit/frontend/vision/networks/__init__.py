"""DETR and DINOv2, built from their makers' weights as ONNX graphs and run without PyTorch."""
