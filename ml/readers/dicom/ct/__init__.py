"""From the images of a CT to the volume that is scored for calcium."""
