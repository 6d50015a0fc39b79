from lexrel.cli import run

run()
