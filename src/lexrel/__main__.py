from lexrel.cli import main

main(prog_name="lexrel")
