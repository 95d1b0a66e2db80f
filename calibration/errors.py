class CalibrationError(ValueError):
    """The picture cannot be calibrated. The message tells the player what to move."""


class NoMarkersError(CalibrationError):
    """Too few markers are in view, as happens once the strips are lifted."""


class MirroredError(CalibrationError):
    """The tags can be read only in the picture's mirror image."""
