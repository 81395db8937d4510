"""usage: python_folder.py PREFIX. Prints where under it this Python finds packages, or fails."""
import os
import site
import sys

lib = os.path.join(os.path.normpath(sys.argv[1]), "lib")
for folder in [*site.getsitepackages(), site.getusersitepackages()]:
    if folder.startswith(lib):
        print(os.path.relpath(folder, sys.argv[1]))
        sys.exit()
sys.exit(1)
