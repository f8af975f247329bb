from setuptools import find_packages, setup

PACKAGE = "dbm_training"

setup(
    name=PACKAGE,
    version="0.1.0",
    description="Trains, exports and calibrates the models of dbm_perception.",
    license="Apache-2.0",
    packages=find_packages(include=[f"{PACKAGE}*"]),
    package_data={"": ["py.typed", "*.glsl", "templates/*.html", "*.yaml"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{PACKAGE}"]),
        (f"share/{PACKAGE}", ["package.xml"]),
    ],
    # dbm_perception is needed too. It is not listed, as pip would look for that name on PyPI.
    python_requires=">=3.10",
    install_requires=[
        "ai-edge-quantizer>=0.10,<0.11",
        "jinja2>=3.1",
        "litert-torch>=0.10,<0.11",
        "matplotlib>=3.7",
        "safetensors>=0.4",
        "scikit-learn>=1.5",
        "scipy>=1.11",
        "timm>=1.0.21",
        "torch>=2.4",
        "torchvision",
        "typer<0.29",  # later ones need pydantic, whose Python 3.14 builds conflict with LiteRT's converter
    ],
    extras_require={"simulator": ["anny==0.6.2", "moderngl>=5.12"]},
    entry_points={"console_scripts": [f"dbm-train = {PACKAGE}.cli.main:main"]},
)
