"""The codes by which other health systems know the answers that the catalogue has none for."""

BLOOD_PRESSURE_PANEL = "85354-9"
PRESSURES = ("systolic_bp", "diastolic_bp")
