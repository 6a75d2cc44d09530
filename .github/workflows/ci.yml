# Tests every change, and publishes a tag vVERSION. docs/reference/packages.md lists the variables and secrets.
name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

defaults:
  run:
    shell: bash

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
      - uses: actions/cache@v4
        with:
          path: ~/.m2/repository
          key: maven-${{ hashFiles('**/pom.xml') }}
          restore-keys: maven-
      - if: github.event_name == 'pull_request'
        run: .ci/run
      - if: github.event_name != 'pull_request'
        run: ./dev test all
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: test-reports
          path: "**/target/checked/surefire-reports"

  publish:
    if: github.ref_type == 'tag'
    needs: test
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    permissions:
      contents: write
    env:
      REGISTRY: ${{ vars.REGISTRY }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
      - name: Check the tag and the settings
        run: |
          : "${REGISTRY:?set the repository variable REGISTRY, such as registry.example.com/chandler}"
          version=$(./chandler --version | cut -d' ' -f2)
          [ "$GITHUB_REF_NAME" = "v$version" ] || { echo "The tag must be v$version, as in pom.xml" >&2 && exit 1; }
          echo "VERSION=$version" >>"$GITHUB_ENV"
      - run: ./dev dist --image "$REGISTRY/operator"
      - name: Push the image and the chart
        env:
          REGISTRY_USER: ${{ secrets.REGISTRY_USER }}
          REGISTRY_PASSWORD: ${{ secrets.REGISTRY_PASSWORD }}
        run: |
          docker login "${REGISTRY%%/*}" --username "$REGISTRY_USER" --password-stdin <<<"$REGISTRY_PASSWORD"
          helm registry login "${REGISTRY%%/*}" --username "$REGISTRY_USER" --password-stdin <<<"$REGISTRY_PASSWORD"
          ./dev dist push "$REGISTRY/operator"
          helm push "dist/chandler-$VERSION.tgz" "oci://$REGISTRY/charts"
      - name: Deploy the SDK
        if: vars.MAVEN_REPOSITORY != ''
        env:
          MAVEN_REPOSITORY: ${{ vars.MAVEN_REPOSITORY }}
          MAVEN_USER: ${{ secrets.MAVEN_USER }}
          MAVEN_PASSWORD: ${{ secrets.MAVEN_PASSWORD }}
        run: |
          sdk=$PWD/dist/maven/dev/chandler/chandler-sdk/$VERSION/chandler-sdk-$VERSION
          ./dev mvn --non-recursive --settings .github/maven-settings.xml \
            org.apache.maven.plugins:maven-deploy-plugin:3.1.4:deploy-file -DrepositoryId=release \
            -Durl="$MAVEN_REPOSITORY" -Dfile="$sdk.jar" -DpomFile="$sdk.pom" -Dsources="$sdk-sources.jar"
      - name: Make the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: find dist -type f -exec gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes {} +
