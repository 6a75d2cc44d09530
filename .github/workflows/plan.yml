# Posts Chandler's plan on the calling workflow's pull request. See docs/guides/pull-requests.md.
name: Plan

on:
  workflow_call:
    inputs:
      path:
        description: A folder of manifests, or one with a kustomization.
        type: string
        required: true
      name:
        description: Each name has one comment. The default is the path.
        type: string
        default: ""
      namespace:
        description: The namespace of the objects that name none. The default is the kubeconfig's.
        type: string
        default: ""
      recursive:
        description: Whether to read the folders inside the folder too.
        type: boolean
        default: true
      cli-url:
        description: Where to download chandler-VERSION.tar.gz.
        type: string
        required: true
      cli-sha256:
        description: That file's checksum, from SHA256SUMS.
        type: string
        required: true
      runs-on:
        description: The label of a Linux runner that can reach the cluster.
        type: string
        default: ubuntu-24.04
    secrets:
      kubeconfig:
        description: A kubeconfig that may create PlanRequests. A fork's pull request has none.
        required: false

defaults:
  run:
    shell: bash

jobs:
  plan:
    # Forks and Dependabot get no secrets, and may not comment.
    if: >-
      github.event_name == 'pull_request'
      && github.event.pull_request.head.repo.full_name == github.repository
      && github.actor != 'dependabot[bot]'
    runs-on: ${{ inputs.runs-on }}
    timeout-minutes: 30
    permissions:
      contents: read
      pull-requests: write
    steps:
      # This is the result of the merge, and its first parent is the branch that it goes into.
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: "25"
      - name: Plan
        env:
          CLI_URL: ${{ inputs.cli-url }}
          CLI_SHA256: ${{ inputs.cli-sha256 }}
          PLAN_PATH: ${{ inputs.path }}
          PLAN_NAME: ${{ inputs.name }}
          PLAN_NAMESPACE: ${{ inputs.namespace }}
          PLAN_RECURSIVE: ${{ inputs.recursive }}
          PLAN_KUBECONFIG: ${{ secrets.kubeconfig }}
          GITHUB_TOKEN: ${{ github.token }}
        run: |
          work=$(mktemp -d)
          trap 'rm -rf "$work"; git worktree prune' EXIT
          curl --fail --silent --show-error --location --retry 3 --output "$work/cli.tar.gz" "$CLI_URL"
          echo "$CLI_SHA256  $work/cli.tar.gz" | sha256sum --check --quiet
          tar -xzf "$work/cli.tar.gz" -C "$work" --strip-components 1
          git worktree add --quiet --detach "$work/base" HEAD^1
          printenv PLAN_KUBECONFIG >"$work/kubeconfig"
          unset PLAN_KUBECONFIG

          set -- "--filename=$PLAN_PATH"
          for file in kustomization.yaml kustomization.yml Kustomization; do
            # Flux's own objects are plain manifests, though their file often has this name.
            [ -f "$PLAN_PATH/$file" ] || continue
            grep -Eq '^\{?apiVersion: *.?[a-z.]+\.fluxcd\.io/' -- "$PLAN_PATH/$file" || set -- "--kustomize=$PLAN_PATH"
          done
          if [ -d "$work/base/$PLAN_PATH" ]; then
            mkdir -p -- "$PLAN_PATH" # The pull request may delete all of it.
            set -- "$@" "--base=$work/base/$PLAN_PATH"
          fi
          [ "$PLAN_RECURSIVE" != true ] || set -- "$@" --recursive
          [ -z "$PLAN_NAMESPACE" ] || set -- "$@" "--namespace=$PLAN_NAMESPACE"
          KUBECONFIG=$work/kubeconfig "$work/bin/chandler" plan "$@" "--comment=${PLAN_NAME:-$PLAN_PATH}"
