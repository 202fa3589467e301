"""Installs Node.js from conda-forge into the folder that is named. It needs no root."""

import asyncio
import os
import sys

import rattler


async def install(folder: str) -> None:
    system = rattler.VirtualPackage.detect()
    packages = await rattler.solve(["conda-forge"], ["nodejs 22.*"], virtual_packages=system)
    await rattler.install(packages, os.path.realpath(folder), show_progress=False)


asyncio.run(install(sys.argv[1]))
os._exit(0)  # rattler's threads may abort an ordinary exit
