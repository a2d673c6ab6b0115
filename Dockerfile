FROM denoland/deno:2.9.6

WORKDIR /app
RUN chown deno:deno /app
USER deno

COPY --chown=deno:deno deno.json deno.lock main.ts mod.ts ./
COPY --chown=deno:deno src src
# This fetches only what main.ts can import.
RUN deno cache --frozen main.ts

# The start command leaves the address that it listens on in LISTEN_FILE, since the health check cannot see its flags.
# /dev/shm can be written even in a read-only container.
ENV MCP_TRANSPORT=http HOST=0.0.0.0 PORT=3000 DENO_NO_UPDATE_CHECK=1 LISTEN_FILE=/dev/shm/postern-address
EXPOSE 3000

HEALTHCHECK --interval=30s --timeout=5s --start-period=5s \
  CMD ["deno", "eval", "const address = Deno.readTextFileSync(Deno.env.get('LISTEN_FILE')).trim(); Deno.exit((await fetch(`http://${address}/healthz`)).ok ? 0 : 1)"]

# /tini is the base image's init. `grants` works the permission flags out from the settings, one a line, and names the
# listening address last among the hosts. `set -f` keeps their stars literal.
# With no home to go by, there is a state folder only where POSTERN_STATE_DIR names one.
ENTRYPOINT ["/tini", "--", "sh", "-c", "set -ef; IFS='\n'; grants=$(deno run --cached-only --allow-env --deny-env=HOME,XDG_STATE_HOME main.ts grants \"$@\"); echo \"$grants\" | sed -n '/^--allow-net=/s/.*[=,]//p' > \"$LISTEN_FILE\" || true; exec deno run --cached-only --no-prompt $grants main.ts \"$@\"", "postern"]
CMD []
