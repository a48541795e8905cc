FROM python:3.11-slim

COPY requirements.txt /tmp/
RUN pip install --no-cache-dir --requirement /tmp/requirements.txt

COPY . /tmp/source
RUN pip install --no-cache-dir --no-deps /tmp/source \
    && rm -r /tmp/source \
    && useradd --uid 10001 --create-home --home-dir /data cardioweb

USER cardioweb
WORKDIR /data
ENV CARDIOWEB_DATA_DIR=/data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["cardioweb"]
CMD ["serve", "--host", "0.0.0.0"]
