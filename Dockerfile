FROM denoland/deno:2.9.6

WORKDIR /app
RUN chown deno:deno /app
USER deno

# Dependencies change less often than the source, so they get a layer of their own.
COPY --chown=deno:deno deno.json deno.lock ./
RUN deno install --frozen
COPY --chown=deno:deno main.ts mod.ts ./
COPY --chown=deno:deno src src
RUN deno cache --frozen main.ts

ENV MCP_TRANSPORT=http HOST=0.0.0.0 PORT=3000 DENO_NO_UPDATE_CHECK=1
EXPOSE 3000

HEALTHCHECK --interval=30s --timeout=5s --start-period=5s \
  CMD ["deno", "eval", "Deno.exit((await fetch(`http://127.0.0.1:${Deno.env.get('PORT')}/healthz`)).ok ? 0 : 1)"]

# `grants` works the permission flags out from RELOOP_BASE_URL, HOST and PORT. `set -f` keeps their stars literal.
ENTRYPOINT ["sh", "-c", "set -ef; grants=$(deno run --cached-only --allow-env main.ts grants \"$@\"); exec deno run --cached-only --no-prompt $grants main.ts \"$@\"", "postern"]
CMD []
