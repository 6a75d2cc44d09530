# Flux 2, locked down, with a role that reads ECR. It needs the add-on operator: see docs/guides/addons.md.
apiVersion: chandler.dev/v1
kind: Addon
metadata:
  name: flux
spec:
  preset: flux
  git: {url: "https://git.example.com/platform/fleet", path: clusters/production}
