apiVersion: v2
name: notes
description: A chart that knows nothing of Chandler, with the habits of public charts.
version: 1.0.0
