"""What the trainers of the ECG, MRI and image networks share."""
