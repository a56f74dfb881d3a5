# The live app. docs/hosting.md says how to run it.
FROM python:3.11-slim

# RDKit's wheel links to these for its drawings.
RUN apt-get update \
    && apt-get install -y --no-install-recommends libexpat1 libxext6 libxrender1 \
    && rm -rf /var/lib/apt/lists/*

# To leave out 2.7 GB of CUDA: --build-arg TORCH_INDEX=https://download.pytorch.org/whl/cpu
ARG TORCH_INDEX=
ENV PIP_NO_CACHE_DIR=1 PIP_ROOT_USER_ACTION=ignore PYTHONUNBUFFERED=1
WORKDIR /src
COPY requirements.txt .
RUN if [ -n "$TORCH_INDEX" ]; then pip install --index-url "$TORCH_INDEX" -c requirements.txt torch; fi \
    && pip install -r requirements.txt

COPY . .
RUN pip install --no-deps . && useradd --create-home --uid 10001 gnnviz

USER 10001
WORKDIR /home/gnnviz
EXPOSE 8501
HEALTHCHECK --interval=30s --timeout=10s --start-period=60s CMD ["python", "-c", "import os, urllib.request as web; base = os.environ.get('STREAMLIT_SERVER_BASE_URL_PATH', '').strip('/'); web.build_opener(web.ProxyHandler({})).open(f'http://127.0.0.1:8501/{base}'.rstrip('/') + '/_stcore/health', timeout=8)"]
ENTRYPOINT ["gnnviz", "serve", "--host", "0.0.0.0", "--port", "8501", "--no-browser"]
