"""From the settings to an embedder."""

from cingulum.models.embedder import OnnxEmbedder
from cingulum.models.hosted import HostedEmbedder, is_hosted
from cingulum.records import Embedder
from cingulum.settings import OFF, EmbedderSettings


def embedder_of(settings: EmbedderSettings) -> Embedder | None:
    """Nothing is loaded or called until it is first used."""
    if settings.model == OFF:
        return None
    if is_hosted(settings.model):
        return HostedEmbedder(settings)
    return OnnxEmbedder(settings.model, settings.query_prefix, settings.passage_prefix)
