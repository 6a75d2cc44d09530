# A GitLab job that posts Chandler's plan on a merge request. See docs/guides/pull-requests.md.
spec:
  inputs:
    path:
      description: A folder of manifests, or one with a kustomization.
    name:
      description: The job's name. Each name has one comment.
      default: chandler-plan
    namespace:
      description: The namespace of the objects that name none. The default is the kubeconfig's.
      default: ""
    recursive:
      description: Whether to read the folders inside the folder too.
      type: boolean
      default: true
    cli-url:
      description: Where to download chandler-VERSION.tar.gz.
    cli-sha256:
      description: That file's checksum, from SHA256SUMS.
    image:
      description: An image with Java 25, bash, git and curl. A kustomization also needs kubectl or kustomize.
      default: maven:3-eclipse-temurin-25
    stage:
      default: test
---
"$[[ inputs.name ]]":
  stage: $[[ inputs.stage ]]
  image: $[[ inputs.image ]]
  interruptible: true
  timeout: 30m
  rules:
    # A fork's pipeline must not be given the cluster's credentials.
    - if: $CI_PIPELINE_SOURCE == "merge_request_event" && $CI_MERGE_REQUEST_SOURCE_PROJECT_ID == $CI_MERGE_REQUEST_PROJECT_ID
  variables:
    CLI_URL: $[[ inputs.cli-url ]]
    CLI_SHA256: $[[ inputs.cli-sha256 ]]
    PLAN_PATH: $[[ inputs.path ]]
    PLAN_NAME: $[[ inputs.name ]]
    PLAN_NAMESPACE: $[[ inputs.namespace ]]
    # The prefix keeps GitLab from putting a boolean here, which a variable cannot be.
    PLAN_RECURSIVE: --recursive=$[[ inputs.recursive ]]
  script:
    - |
      work=$(mktemp -d)
      trap 'rm -rf "$work"; git worktree prune' EXIT
      curl --fail --silent --show-error --location --retry 3 --output "$work/cli.tar.gz" "$CLI_URL"
      echo "$CLI_SHA256  $work/cli.tar.gz" | sha256sum --check --quiet
      tar -xzf "$work/cli.tar.gz" -C "$work" --strip-components 1
      # Only a pipeline on the result of the merge has the first of these.
      base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}
      git cat-file -e "$base" 2>/dev/null || git fetch --quiet --depth 1 origin "$base"
      git worktree add --quiet --detach "$work/base" "$base"

      set -- "--filename=$PLAN_PATH"
      for file in kustomization.yaml kustomization.yml Kustomization; do
        # Flux's own objects are plain manifests, though their file often has this name.
        [ -f "$PLAN_PATH/$file" ] || continue
        grep -Eq '^\{?apiVersion: *.?[a-z.]+\.fluxcd\.io/' -- "$PLAN_PATH/$file" || set -- "--kustomize=$PLAN_PATH"
      done
      if [ -d "$work/base/$PLAN_PATH" ]; then
        mkdir -p -- "$PLAN_PATH" # The merge request may delete all of it.
        set -- "$@" "--base=$work/base/$PLAN_PATH"
      fi
      [ "$PLAN_RECURSIVE" != --recursive=true ] || set -- "$@" --recursive
      [ -z "$PLAN_NAMESPACE" ] || set -- "$@" "--namespace=$PLAN_NAMESPACE"
      "$work/bin/chandler" plan "$@" "--comment=$PLAN_NAME"
