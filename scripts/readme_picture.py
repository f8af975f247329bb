"""Draws docs/cabin.png: one moment of the bundled drive, as the model sees and reads each camera."""

from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from dbm_perception.bundled_files import BUNDLED_DRIVE, CONFIG_FOLDER
from dbm_perception.camera.annotate import annotated
from dbm_perception.config_file import load_config
from dbm_perception.pipeline import open_pipelines
from dbm_perception.replay.bag import open_bag
from dbm_perception.replay.decoding import decoder

_TEXTING_FRAME = 33


def main() -> None:
    settings, views = load_config(CONFIG_FOLDER / "demo.yaml", None).monitor, []
    with open_bag(BUNDLED_DRIVE) as bag:
        for camera, pipeline in open_pipelines(settings)[1].items():
            topic = settings.camera[camera].topic
            message = next(islice(bag.messages([topic]), _TEXTING_FRAME, None))
            prediction = pipeline.process(decoder(bag.types[topic])(message.data), 0.0)
            assert pipeline.picture is not None
            views.append(annotated(pipeline.picture, prediction, list(pipeline.manifest.actions)))
    cv2.imwrite(str(Path(__file__).parents[1] / "docs" / "cabin.png"), np.hstack(views)[..., ::-1])


if __name__ == "__main__":
    main()
