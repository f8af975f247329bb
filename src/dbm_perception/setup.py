from glob import glob

from setuptools import find_packages, setup

PACKAGE = "dbm_perception"

setup(
    name=PACKAGE,
    version="0.1.0",
    description="Cabin cameras in, driver state and distraction alerts out.",
    license="Apache-2.0",
    packages=find_packages(include=[f"{PACKAGE}*"]),
    package_data={PACKAGE: ["py.typed", "config/*.*", "bundled/*/*", "replay/msg/*.msg", "replay/templates/*"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{PACKAGE}"]),
        (f"share/{PACKAGE}", ["package.xml"]),
        (f"share/{PACKAGE}/launch", glob("launch/*.launch.py")),
        (f"share/{PACKAGE}/config", glob(f"{PACKAGE}/config/*.*")),
        # Where launch_ros and `ros2 run` look; `dbm` itself belongs on the PATH.
        (f"lib/{PACKAGE}", ["nodes/driver_monitor", "nodes/view_classifier"]),
    ],
    python_requires=">=3.10",
    install_requires=[
        "ai-edge-litert>=1.2",
        "charset-normalizer>=3",
        "jinja2>=3",
        "lz4>=3",
        "msgspec>=0.19",
        "numpy>=1.21",
        "opencv-python-headless>=4.5.4",
        "pillow>=9",
        "rich>=13",
        "rosbags>=0.10.6",
        "ruamel.yaml>=0.17",
        "tqdm>=4.60",
        "zstandard>=0.17",
    ],
    extras_require={"dask": ["distributed>=2024.1"]},
    entry_points={"console_scripts": [f"dbm = {PACKAGE}.cli.main:main"]},
)
