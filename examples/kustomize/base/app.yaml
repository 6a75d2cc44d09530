apiVersion: chandler.dev/v1
kind: Bucket
metadata: {name: uploads}
---
apiVersion: chandler.dev/v1
kind: Queue
metadata: {name: work}
spec:
  subscriptions: [{bucket: uploads}]
---
apiVersion: chandler.dev/v1
kind: Identity
metadata: {name: web}
spec:
  access:
    - {bucket: uploads, level: ReadWrite}
    - {queue: work, level: Read}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: web}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
      annotations:
        chandler.dev/uses: identity/web, bucket/uploads, queue/work
    spec:
      serviceAccountName: web
      containers:
        - {name: app, image: "example.com/shop/web:1"}
