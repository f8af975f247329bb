from setuptools import setup

PACKAGE = "adas_consumer"

setup(
    name=PACKAGE,
    version="0.1.0",
    description="An example of taking DBM's alerts, with only its messages installed.",
    license="Apache-2.0",
    packages=[PACKAGE],
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{PACKAGE}"]),
        (f"share/{PACKAGE}", ["package.xml"]),
    ],
    entry_points={"console_scripts": [f"dashboard = {PACKAGE}.dashboard:main"]},
)
