"""A short rendered game, made by `python -m training.games DIR --activations 4 --hands`."""
