---
mongodb_port: 17017
# The conda client on the server. Null takes the first of micromamba, mamba and conda on the PATH.
mongodb_conda: null
