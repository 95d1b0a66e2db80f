"""From observations to believed models. Nothing here sees a pixel."""
