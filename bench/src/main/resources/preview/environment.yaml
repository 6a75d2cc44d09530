# One preview. Nothing here says that it is throwaway: only its namespace's label does.
apiVersion: chandler.dev/v1
kind: Bucket
metadata: {name: uploads}
---
apiVersion: chandler.dev/v1
kind: Queue
metadata: {name: work}
---
apiVersion: chandler.dev/v1
kind: LogicalDatabase
metadata: {name: orders}
spec: {server: platform/pg, cloneOf: platform/seed}
---
apiVersion: chandler.dev/v1
kind: Identity
metadata: {name: web}
spec:
  access:
    - {bucket: uploads, level: ReadWrite}
    - {queue: work, level: ReadWrite}
    - {database: orders, level: ReadWrite}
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
        chandler.dev/uses: identity/web, bucket/uploads, queue/work, logicaldatabase/orders
    spec:
      serviceAccountName: web
      terminationGracePeriodSeconds: 1
      containers:
        - {name: app, image: "example.com/shop/web:1"}
