"""The codes by which other health systems know the answers that the catalogue has none for."""

BLOOD_PRESSURE_PANEL = "85354-9"
PRESSURES = ("systolic_bp", "diastolic_bp")
# We write the first code of each status, and read them all.
SMOKING = {
    "never": ("266919005",),
    "former": ("8517006",),
    "current": ("77176002", "449868002", "428041000124106", "428061000124105", "428071000124103"),
}
