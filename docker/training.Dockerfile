# Training and the simulator, without ROS, for x86-64. Build it from the repository's root:
#   docker build -f docker/training.Dockerfile -t dbm-training .
FROM python:3.14-slim-trixie
# hadolint ignore=DL3008
RUN apt-get update && apt-get install -y --no-install-recommends libegl1 libegl-mesa0 libgl1 libgl1-mesa-dri \
 && rm -rf /var/lib/apt/lists/*
WORKDIR /dbm
COPY requirements requirements
RUN pip install --no-cache-dir -c requirements/constraints.txt -r requirements/runtime.txt -r requirements/training.txt
COPY src src
RUN pip install --no-cache-dir --no-deps ./src/dbm_perception ./src/dbm_training
# Downloaded weights and the body model's cache go to the mounted folder. PyTorch wants a user name for any user id.
ENV HOME=/data USER=dbm
WORKDIR /data
USER 1000:1000
ENTRYPOINT ["dbm-train"]
CMD ["--help"]
