import pytest
from lxml import etree


@pytest.fixture(scope="session")
def schemas(corpora):
    folder = corpora / "formats/xsd"

    class Local(etree.Resolver):
        def resolve(self, url, _, context):
            return self.resolve_filename(str(folder / url.rpartition("/")[2]), context)

    parser = etree.XMLParser()
    parser.resolvers.add(Local())
    files = {"alto": "alto-4-3.xsd", "page": "pagecontent.xsd"}
    return {
        kind: etree.XMLSchema(etree.parse(folder / name, parser)) for kind, name in files.items()
    }
