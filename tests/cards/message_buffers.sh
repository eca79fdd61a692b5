card-tests message-buffers
