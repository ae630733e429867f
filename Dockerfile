FROM node:24-bookworm-slim AS build
WORKDIR /source
COPY . .
RUN mkdir /packed && npm pack --pack-destination /packed

FROM node:24-bookworm-slim
COPY --from=build /packed /packed
RUN npm install --global --ignore-scripts /packed/footnote-*.tgz \
  && rm -rf /packed /root/.npm \
  && install -d -o node -g node /data /cache
USER 1000
WORKDIR /data
ENV FOOTNOTE_DATA_DIR=/data XDG_CACHE_HOME=/cache FOOTNOTE_HOST=0.0.0.0
VOLUME ["/data", "/cache"]
EXPOSE 3000
HEALTHCHECK --start-period=60s CMD ["node", "-e", "fetch('http://127.0.0.1:' + (process.env.PORT || 3000) + '/api/health').then(({ ok }) => process.exit(ok ? 0 : 1))"]
CMD ["footnote", "serve"]
