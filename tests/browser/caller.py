"""A visitor who speaks Streamlit's protocol without a browser, so that a test can afford many."""

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect


class Caller:
    def __init__(self, server, query, stack):
        """The call ends when the ExitStack closes."""
        self.url, self.query, self.http = server.url, query, requests.Session()
        self.http.trust_env = False
        self.http.get(f"{self.url}_stcore/health")  # for the cookie that an upload needs
        address = f"{self.url.replace('http:', 'ws:')}_stcore/stream"
        self.channel = stack.enter_context(connect(address, max_size=None, proxy=None))
        self.received, self.widgets = b"", {}
        self.change()

    def ask(self, is_last, **request):
        self.channel.send(BackMsg(**request).SerializeToString())
        while True:
            self.received += (data := self.channel.recv(timeout=90))
            message = ForwardMsg.FromString(data)
            element = message.delta.new_element
            if message.HasField("new_session"):
                self.session = message.new_session.initialize.session_id
            if (kind := element.WhichOneof("type")) in ("file_uploader", "button_group"):
                self.widgets[getattr(element, kind).label] = getattr(element, kind).id
            if is_last(message):
                return message

    def change(self, label=None, **value):
        def is_last(message):
            return (
                message.HasField("script_finished")
                and message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY
            )

        widgets = [{"id": self.widgets[label], **value}] if label else []
        self.ask(is_last, rerun_script={"query_string": self.query, "widget_states": {"widgets": widgets}})

    def open(self, view):
        self.change("View", string_array_value={"data": [view]})

    def upload(self, name, data):
        [urls] = self.ask(
            lambda message: message.HasField("file_urls_response"),
            file_urls_request={"file_names": [name], "session_id": self.session},
        ).file_urls_response.file_urls
        self.http.put(
            self.url + urls.upload_url.lstrip("/"),
            files={name: (name, data)},
            headers={"X-Xsrftoken": self.http.cookies["_streamlit_xsrf"]},
        ).raise_for_status()
        file = {"name": name, "size": len(data), "file_id": urls.file_id}
        self.change("Or upload your own", file_uploader_state_value={"uploaded_file_info": [file]})
