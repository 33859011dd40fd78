from studio.cli import main

main(prog_name="trinity-studio")
