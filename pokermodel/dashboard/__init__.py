"""pokermodel.dashboard"""
