"""Pretrained encoders through PyTorch and transformers, which are an extra."""
