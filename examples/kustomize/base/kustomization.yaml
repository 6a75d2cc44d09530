apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [app.yaml]
# Every overlay of this base inherits it.
configurations: [kustomize-config.yaml]
