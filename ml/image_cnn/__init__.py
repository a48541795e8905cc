"""Image-level CNNs: a second opinion on a cine MRI, from its pictures and not its measurements."""

from typing import Literal

NAME = "mri_image_cnn"
COMPARISON = "comparison.json"  # in the model's folder

Place = Literal["left_ventricle", "right_ventricle", "outside"]  # where an activation can be strongest
