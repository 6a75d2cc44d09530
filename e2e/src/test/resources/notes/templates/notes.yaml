apiVersion: v1
kind: ConfigMap
metadata: {name: notes-env}
data:
  DB_HOST: {{ .Values.host | quote }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: notes}
spec:
  selector: {matchLabels: {app: notes}}
  template:
    metadata:
      labels: {app: notes}
      annotations: {{ toJson .Values.podAnnotations }}
    spec:
      containers:
        - {name: web, image: notes, envFrom: [{configMapRef: {name: notes-env}}]}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: notes-migrate
  annotations: {helm.sh/hook: "pre-install,pre-upgrade"}
spec:
  template:
    metadata:
      annotations: {{ toJson .Values.jobAnnotations }}
    spec:
      restartPolicy: Never
      containers:
        - name: migrate
          image: notes
          env:
            - {name: DB_HOST, value: {{ .Values.host | quote }}}
            - {name: DB_ADDRESS, value: "tcp://$(DB_HOST)"}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: notes-purge}
spec:
  schedule: 0 0 1 1 *
  jobTemplate:
    spec:
      template:
        metadata:
          annotations: {{ toJson .Values.jobAnnotations }}
        spec:
          restartPolicy: Never
          containers:
            - {name: purge, image: notes, envFrom: [{configMapRef: {name: notes-env}}]}
