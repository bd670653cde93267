# Builds the image of each push to main that passes CI, and rolls it out if DEPLOY_HOST is set.
# See docs/deployment.md.
name: Deploy

on:
  workflow_run:
    workflows: [CI]
    branches: [main]
    types: [completed]

permissions:
  contents: read

jobs:
  deploy:
    # A fork's pull request can come from a branch named main too.
    if: github.event.workflow_run.event == 'push' && github.event.workflow_run.conclusion == 'success'
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    concurrency: deploy
    env:
      TAG: ${{ github.event.workflow_run.head_sha }}
    steps:
      - uses: actions/checkout@v4
        with:
          ref: ${{ env.TAG }}
          persist-credentials: false
      - run: docker build --file Containerfile --tag "waystone:$TAG" .
      - name: Start a world in the image
        run: docker run --rm "waystone:$TAG" --bots 5 --seconds 5
      - name: Roll out
        if: vars.DEPLOY_HOST != ''
        shell: bash
        env:
          HOST: ${{ vars.DEPLOY_HOST }}
          KNOWN_HOSTS: ${{ vars.DEPLOY_KNOWN_HOSTS }}
          KEY: ${{ secrets.DEPLOY_SSH_KEY }}
        run: |
          umask 077
          printf '%s\n' "${KEY:?set the secret DEPLOY_SSH_KEY}" >"$RUNNER_TEMP/key"
          printf '%s\n' "${KNOWN_HOSTS:?set the variable DEPLOY_KNOWN_HOSTS}" >"$RUNNER_TEMP/hosts"
          remote=(ssh -i "$RUNNER_TEMP/key" -o "UserKnownHostsFile=$RUNNER_TEMP/hosts"
            -o StrictHostKeyChecking=yes -o BatchMode=yes -- "$HOST")
          docker save "waystone:$TAG" | gzip | "${remote[@]}" docker load
          tar -c deploy | "${remote[@]}" 'mkdir -p waystone && tar -xp -C waystone'
          "${remote[@]}" waystone/deploy/roll-out "$TAG"
