"""The `s3` fixture: a prefix of its own on the S3 server that CINGULUM_TEST_S3 names, as .ci/seaweed starts one."""

import os
import uuid
from contextlib import suppress

import pytest

KEY, SECRET, REGION, BUCKET = "cingulum", "cingulum-test", "us-east-1", "cingulum-tests"


class Prefix:
    def __init__(self, endpoint):
        import boto3

        self.endpoint, self.prefix = endpoint, uuid.uuid4().hex
        self.url = f"s3://{BUCKET}/{self.prefix}"
        self.config = f'[index]\nurl = "{self.url}"\nendpoint = "{endpoint}"\nregion = "{REGION}"\nseconds = 30\n'
        self._client = client = boto3.client(
            "s3", endpoint_url=endpoint, region_name=REGION, aws_access_key_id=KEY, aws_secret_access_key=SECRET
        )
        with suppress(client.exceptions.BucketAlreadyExists, client.exceptions.BucketAlreadyOwnedByYou):
            client.create_bucket(Bucket=BUCKET)

    def objects(self):
        """The content of every object, by its key."""
        pages = self._client.get_paginator("list_objects_v2").paginate(Bucket=BUCKET, Prefix=f"{self.prefix}/")
        keys = [each["Key"] for page in pages for each in page.get("Contents", [])]
        return {key: self._client.get_object(Bucket=BUCKET, Key=key)["Body"].read() for key in keys}


@pytest.fixture
def s3(_scratch_environment, monkeypatch):
    """Its `config` is the section of config.toml that puts the index there."""
    if not (endpoint := os.environ.get("CINGULUM_TEST_S3")):
        (pytest.fail if os.environ.get("CINGULUM_TEST_SERVICES") else pytest.skip)("CINGULUM_TEST_S3 is not set")
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", KEY)
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", SECRET)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    return Prefix(endpoint)
