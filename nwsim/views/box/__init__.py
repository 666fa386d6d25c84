"""The template of a box file, its check, and its listing."""
