extends: paper
backbone: squeezenet1_1
