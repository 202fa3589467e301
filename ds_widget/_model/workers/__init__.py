"""What a worker is like: the model of their answers, their rating and their flags."""
