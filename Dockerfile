FROM python:3.11-slim

COPY . /source
RUN pip install --no-cache-dir -c /source/constraints.txt "/source[falkordb]" && rm -r /source
RUN useradd --create-home --uid 1000 synaptide && install -d -o synaptide -m 700 /data /access

USER synaptide
WORKDIR /home/synaptide
ENV SYNAPTIDE_DATA=/data SYNAPTIDE_TOKENS_FILE=/access/tokens.json SYNAPTIDE_HOST=0.0.0.0 HF_HOME=/data/models
VOLUME ["/data", "/access"]
EXPOSE 7437
HEALTHCHECK --interval=15s --start-period=2m \
  CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:7437/readyz', timeout=10)"]
ENTRYPOINT ["synaptide"]
CMD ["serve"]
